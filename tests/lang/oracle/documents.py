"""JSON, YAML and CSV documents and type constraints, as they are written inside an expression."""

from tests.lang.oracle.grammar import lines

PIECES = {
    "JSON": [
        *["<JSON_SCALAR>"] * 5,
        *lines(r"""
            [] ¦ {} ¦ [<JSON>] ¦ [<JSON>, <JSON>] ¦ {\"<KEY>\": <JSON>} ¦ \n<JSON>\t
            {\"<KEY>\":<JSON>,\"<KEY>\":<JSON>}
        """),
    ],
    "JSON_SCALAR": lines(r"""
        null ¦ true ¦ false ¦ <DIGIT>
        -<NUMBER> ¦ \"<WORD>\" ¦ \"<WORD>\" ¦ \"<TEXT>\" ¦ <ODD_JSON>
    """),
    "ODD_JSON": lines(r"""
        <NUMERAL> ¦ 1e400 ¦ 0.1000000000000000000001 ¦ \"\\ud83d\\ude00\" ¦ \"\\ud83d\" ¦ [1,] ¦ 'a'
        \"e\\u0301\" ¦ \"\\/\\b\" ¦ \"\\x\" ¦ 1 2 ¦ {a: 1} ¦ -Infinity ¦ [1]] ¦ \ufeff1
    """),
    "YAML": lines(r"""
        <FLOW> ¦ <FLOW> ¦ a: <FLOW>\n<YAML_KEY>: <FLOW>\n ¦ - <FLOW>\n- <FLOW> ¦ ---\na: <FLOW>\n
        a:\n  - b: <FLOW>\n    c: <FLOW> # note\n ¦ a: &x <FLOW>\nb: *x ¦ <ODD_YAML>
        a: <BLOCK>\n  <WORD>\n\n  <WORD>\n\nb: 1 ¦ a: &x {a: 1, b: 2}\nb:\n  <<: *x\n  <KEY>: 3
    """),
    "ODD_YAML": [
        *lines(r"""
            --- ¦ # note ¦ a\n---\nb ¦ a: 1\n... ¦ a: *x ¦ &x [*x] ¦ a: b: c ¦ \ta: 1 ¦ ? [a]\n: 1
            <<: [{a: 1}, {a: 2}] ¦ <<: 1 ¦ a: 1\r\nb: 2\r\n
            \ufeffa: 1 ¦ a: 1\n---\n ¦ !!set {a, b}
            !x {a: 1} ¦ !x [1] ¦ a: 1\n<<: {a: 2} ¦ %YAML 1.2\n---\na ¦ [&x 1, &x 2, *x] ¦ '<<': {}
        """),
        "",
    ],
    "BLOCK": ["|", ">", "|-", ">+", "|2"],
    "FLOW": [*["<PLAIN>"] * 6, "[<FLOW>, <FLOW>]", "{<YAML_KEY>: <FLOW>}", "[]", "{}"],
    "YAML_KEY": ["<KEY>", "<KEY>", "<PLAIN>"],
    "PLAIN": lines(r"""
        <WORD> ¦ <NUMERAL> ¦ <LOOKALIKE> ¦ <LOOKALIKE> ¦ <LOOKALIKE> ¦ '<LOOKALIKE>' ¦ \"<TEXT>\"
        <TAG> <LOOKALIKE> ¦ <TEXT> ¦ <DIGIT>
    """),
    "LOOKALIKE": lines("""
        y ¦ N ¦ yes ¦ No ¦ on ¦ OFF ¦ true ¦ False
        tRUE ¦ ~ ¦ null ¦ NULL ¦ 0755 ¦ 0o17 ¦ 0x1F ¦ 09
        -0x1 ¦ 22:22 ¦ 1.0 ¦ 1e3 ¦ .inf ¦ -.Inf ¦ .nan ¦ 1_0 ¦ 1.2.3 ¦ 2001-12-14 ¦ <TIME> ¦ << ¦ =
        2001-12-14 21:59:43 ¦ 2001-1-2 ¦ YQ== ¦ - ¦ +1 ¦ 0b11 ¦ 1 ¦ 0.1
    """),
    "TAG": lines("!!str ¦ !!int ¦ !!float ¦ !!bool ¦ !!null ¦ !!binary ¦ !!timestamp ¦ !x ¦ !"),
    "PROSE": ["<WORD> " * 8 + "a few more words that take up room <TEXT>"],
    "CSV": lines(r"""
        a,b<END><CELL>,<CELL><END><CELL>,<CELL> ¦ a<END><CELL><END> ¦ <CELL>,<CELL><END>1,2<END>
        a,b<END> ¦ a,b<END><CELL> ¦ <END> ¦ \ufeffa,b<END>1,<CELL>
    """),
    "END": lines(r"\n ¦ \n ¦ \n ¦ \r\n ¦ \n\n ¦ \r"),
    "CELL": lines(r"""
        <WORD> ¦ <KEY> ¦ <KEY> ¦ <TEXT> ¦ \"<WORD>\" ¦ \"a\"\"b\" ¦ \"a<END>b\" ¦ \"<TEXT>\"<GAP>
    """),
    "TYPE": [
        *["<PRIMITIVE>"] * 5,
        *lines("""
            list(<TYPE>) ¦ set(<TYPE>) ¦ map(<TYPE>) ¦ tuple([<TYPE>, <TYPE>]) ¦ <OBJECT_TYPE>
        """),
    ],
    "PRIMITIVE": lines("string ¦ string ¦ string ¦ number ¦ bool ¦ any ¦ any"),
    "OBJECT_TYPE": lines("""
        object({ a = <MEMBER>, b = <MEMBER> }) ¦ object({ a = <MEMBER>, c = <OPTIONAL> })
        object({ a = optional(string, "d"), b = optional(number, 7), c = <OPTIONAL> }) ¦ object({})
    """),
    "OPTIONAL_TYPE": lines("""
        object({ a = optional(<PRIMITIVE>, 1), b = <OPTIONAL> }) ¦ object({ c = <OPTIONAL> })
        object({ a = optional(any), b = optional(any) })
    """),
    "MEMBER": ["<TYPE>", "<OPTIONAL>", "<PRIMITIVE>"],
    "OPTIONAL": lines("""
        optional(<TYPE>) ¦ optional(<PRIMITIVE>, <DIGIT>) ¦ optional(<TYPE>, null)
        optional(list(<PRIMITIVE>), []) ¦ optional(set(string), ["b", 1]) ¦ optional(map(any), {})
        optional(object({ a = <OPTIONAL> }), {}) ¦ optional(object({ a = optional(bool, true) }))
        optional(list(object({ b = <OPTIONAL> })), [{}]) ¦ optional(any, { a = [1] })
    """),
    "COLLECTION": ["list", "set"],
    "TEMPLATE": lines("greeting ¦ greeting ¦ single ¦ loop ¦ broken ¦ unknown_string"),
    "ODD_TYPE": lines("""
        list ¦ map ¦ "string" ¦ optional(string) ¦ list(string, string) ¦ object([]) ¦ tuple({})
        object({ "a" = string }) ¦ object({ a = string, a = number }) ¦ text ¦ (string) ¦ list()
    """),
}

ARGUMENTS = {
    "json": lines('"<JSON>" ¦ "<JSON>" ¦ "<JSON>" ¦ jsonencode(<any>)'),
    "yaml": lines('"<YAML>" ¦ "<YAML>" ¦ "<YAML>" ¦ "<YAML>" ¦ "<JSON>" ¦ yamlencode(<any>)'),
    "csv": ['"<CSV>"'],
}
