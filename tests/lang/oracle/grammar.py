"""The forms of the language, by the kind of value that each gives. A repeat makes one likelier."""


def lines(text):
    """One choice a line, or several with ` ¦ ` between them."""
    return [choice for line in text.strip().splitlines() for choice in line.strip().split(" ¦ ")]


LEAVES = {
    "string": lines("""
        "<WORD>" ¦ "<WORD>" ¦ "<WORD><WORD>" ¦ "<TEXT>" ¦ "<TEXT>" ¦ "<KEY>" ¦ "<KEY>" ¦ var.string
    """),
    "number": lines("""
        <DIGIT> ¦ <DIGIT> ¦ <DIGIT> ¦ <NUMBER> ¦ <NUMBER> ¦ -<NUMBER> ¦ <DIGIT>.<DIGIT><DIGIT>
        var.number ¦ <DIGIT><DIGIT> ¦ <ODD_NUMBER>
    """),
    "bool": lines('true ¦ false ¦ true ¦ false ¦ true ¦ false ¦ var.bool ¦ "<TRUTH>"'),
    "strings": lines("""
        [] ¦ [<string>] ¦ [<string>, <string>] ¦ [<string>, <string>, <string>] ¦ ["a", "b", "a"]
        var.list ¦ var.empty_list ¦ tolist([<string>, <string>]) ¦ ["<KEY>", "<KEY>"]
    """),
    "numbers": lines("""
        [<number>] ¦ [<number>, <number>] ¦ [<number>, <number>, <number>] ¦ var.numbers
        tolist([<number>, <number>])
    """),
    "list": lines("""
        var.tuple ¦ var.lists ¦ var.objects ¦ var.bools ¦ [<scalar>, <scalar>] ¦ [<strings>] ¦ []
        [<strings>, <strings>] ¦ [<map>, <map>] ¦ [null] ¦ [<scalar>, null] ¦ tolist([]) ¦ [[], {}]
        [<scalar>, [<scalar>, <set>]] ¦ [<record>, <record>]
    """),
    "set": lines("""
        var.set ¦ var.number_set ¦ var.empty_set ¦ toset(<strings>) ¦ toset(<strings>) ¦ toset([])
        toset(<numbers>) ¦ toset([<bool>, <bool>]) ¦ toset([<record>, <record>, <record>])
        toset([<strings>, <strings>]) ¦ toset([<string>, null]) ¦ toset([<map>, <map>])
        toset([<numbers>, <numbers>])
    """),
    "map": lines("""
        {} ¦ { <NAME> = <string> } ¦ { <NAME> = <string>, <NAME> = <string> } ¦ var.map
        var.empty_map ¦ tomap({ a = <string>, <NAME> = <string> }) ¦ { b = <string>, a = <string> }
    """),
    "object": lines("""
        var.object ¦ var.number_map ¦ var.list_map ¦ <record> ¦ { a = <scalar>, <NAME> = <scalar> }
        { a = <strings>, b = <strings> } ¦ { a = <map>, b = <map> } ¦ { a = null } ¦ tomap({})
        { a = <scalar>, b = <set> } ¦ { a = <record> }
    """),
    "record": lines("{ a = <string>, b = <number> } ¦ { a = <string> } ¦ var.object"),
}

CHOICES = {
    "scalar": ["string", "string", "number", "number", "bool"],
    "sequence": ["strings", "strings", "numbers", "list", "list"],
    "members": ["strings", "numbers", "list", "set"],
    "mapping": ["map", "object"],
    "collection": ["members", "members", "mapping"],
    "any": ["scalar", "scalar", "members", "members", "mapping"],
}

FORMS = {
    "string": lines("""
        "<PART>" ¦ "<PART><PART>" ¦ "<PART><PART><PART>" ¦ "${<any>}" ¦ "<WORD>${<number>}"
        <HEREDOC> ¦ <HEREDOC> ¦ <strings>[<index>] ¦ <map>[<key>] ¦ <record>.a
        <bool> ? <scalar> : <string>
    """),
    "number": lines("""
        <number> + <number> ¦ <number> - <number> ¦ <number> * <number> ¦ <number> / <number>
        <number> % <number> ¦ -<number> ¦ <numbers>[<index>] ¦ "<NUMERAL>" + <number>
        <number> <ARITHMETIC> <number> <ARITHMETIC> <number>
    """),
    "bool": lines("""
        <bool> && <bool> ¦ <bool> || <bool> ¦ !<bool> ¦ <number> <ORDER> <number>
        <any> <EQUALITY> <any> ¦ <scalar> <EQUALITY> <scalar> ¦ <any> <EQUALITY> null
        <strings> <EQUALITY> <strings> ¦ <set> <EQUALITY> <set> ¦ <map> <EQUALITY> <map>
        <number> <ARITHMETIC> <number> <EQUALITY> <number> ¦ <bool> <LOGIC> <bool> <LOGIC> <bool>
        <bool> <LOGIC> <FAILURE> ¦ <FAILURE> <LOGIC> <bool> ¦ can(<any><STEP>)
        [for v in [<any>] : v <EQUALITY> v][0] ¦ [for v in [<any>] : v == (<bool> ? v : <any>)][0]
    """),
    "strings": lines("""
        [<string>, <string>] ¦ [for s in <strings> : <string|s>] ¦ <string>[*] ¦ <records>[*].a
        [for n, s in <strings> : <string|s,n> if <bool|s,n>] ¦ [for k, s in <map> : "${k}=${s}"]
        [for k, v in <collection> : "${k}<WORD>"] ¦ <records>.*.a
    """),
    "numbers": lines("""
        [<number>, <number>] ¦ [for n in <numbers> : <number|n>] ¦ <records>[*].b
        [for n, v in <sequence> : <number|n> if <bool|n,v>]
    """),
    "list": lines("""
        [<any>, <any>] ¦ [<any>,] ¦ <any>[*] ¦ <any>.* ¦ <members>[*]<STEP> ¦ <records>[*]<STEP>
        <any>[*]<STEP><STEP> ¦ <any>.*<STEP><STEP> ¦ [for v in <collection> : <any|v>]
        [for k, v in <collection> : [k, v]] ¦ [for k, v in <collection> : <any|v,k> if <bool|v,k>]
        [for v in <collection> : v<STEP>] ¦ <bool> ? <members> : <members> ¦ <records>
        [for v in <collection> : [for v in v[*] : <any|v>]] ¦ tolist([<any>, <any>, <any>])
        <bool> ? [<any>] : [<any>] ¦ <bool> ? [<mapping>] : [<mapping>, <mapping>]
        [for v in <collection> : v if v != null] ¦ [for v in <collection> : <FAILURE> if <bool|v>]
    """),
    "set": lines("""
        toset(<members>) ¦ toset([for v in <collection> : <any|v>]) ¦ <bool> ? <set> : <members>
        toset([<mapping>, <mapping>]) ¦ toset([<members>, <members>])
    """),
    "map": lines("""
        { <NAME> = <string>, (<scalar>) : <string> } ¦ { for s in <strings> : s => <string|s> }
        { for k, s in <map> : <string|k,s> => <string|k,s> if <bool|k,s> }
        { "<PART>" = <string> } ¦ <bool> ? <map> : <map>
    """),
    "object": lines("""
        { a = <any>, <NAME> = <any> } ¦ {<BREAK>a = <any><BREAK><NAME> : <any><BREAK>}
        { for k, v in <collection> : k => <any|v,k> } ¦ <bool> ? <mapping> : <mapping>
        { for k, v in <collection> : <scalar|v,k> => v... } ¦ tomap({ a = <any>, b = <any> })
        { for k, v in <collection> : v => k if <bool|v,k> } ¦ <bool> ? { a = <any> } : { a = <any> }
        <bool> ? { a = <any> } : { b = <any> } ¦ <bool> ? { a = <any>, b = <any> } : {}
    """),
    "record": lines("{ a = <string>, b = <number> } ¦ <records>[<index>]"),
    "any": lines("""
        <any><STEP> ¦ <collection><STEP> ¦ <collection><STEP><STEP> ¦ <collection>[<scalar>]
        <bool> ? <any> : <any> ¦ <bool> ? <any> : <bool> ? <any> : <any> ¦ <scalar>
        <any> <OPERATOR> <any> ¦ <scalar><OPERATOR><scalar> ¦ try(<any><STEP>, <any>) ¦ <SYNTAX>
    """),
}
OUTERMOST = [*FORMS, "string", "bool", "list", "object", "any"]

FORMS_OF_EVERY_KIND = lines("""
    <bool> ? <same> : <same> ¦ <bool> ? <same> : <same> ¦ <bool> ? <same> : null ¦ [<same>][0]
    <bool> ? <same> : <FAILURE> ¦ <bool> ? <FAILURE> : <same> ¦ try(<FAILURE>, <same>)
    try(<same>, <same>) ¦ { a = <same>, b = <any> }.a ¦ (<BREAK><same><BREAK>) ¦ "${<same>}"
    [<same>, <same>][<index>] ¦ local.unknown_bool ? <same> : <same>
""")

# SAMPLE is the name of a value in the prelude that is of the slot's kind.
SURPRISES = lines("""
    local.unknown_SAMPLE ¦ local.unknown_SAMPLE ¦ local.unknown_SAMPLE ¦ local.unknown_SAMPLE
    local.unknown ¦ local.unknown ¦ sensitive(<same>) ¦ sensitive(<same>) ¦ sensitive(<same>)
    sensitive(<same>) ¦ var.sensitive_SAMPLE ¦ var.ephemeral_SAMPLE ¦ var.null_SAMPLE ¦ null
    sensitive(local.unknown_SAMPLE) ¦ <STRAY> ¦ <STRAY>
""")
SAMPLES = {
    **{kind: [kind] for kind in ("number", "bool", "numbers", "map")},
    **{kind: ["number"] for kind in ("index", "small", "base", "bits", "host")},
    "records": ["objects"],
    "strings": ["list"],
    "list": ["lists", "tuple", "objects", "bools"],
    "set": ["set", "number_set"],
    "object": ["object", "number_map", "list_map"],
    "record": ["object"],
    "bools": ["bools"],
    "lists": ["list_map"],
    "variables": ["object", "map"],
}

# The kinds of slot that each variable of a `for` may fill.
LOOP_VARIABLES = {"s": ["string"], "n": ["number"], "k": ["string"], "v": list(LEAVES)}

PIECES = {
    "DIGIT": list("0123456789012"),
    "NUMBER": lines("0.1 ¦ 0.2 ¦ 0.3 ¦ 0.5 ¦ 1.5 ¦ 2.5 ¦ 1.0 ¦ 10 ¦ 100 ¦ 255 ¦ 1e3 ¦ 3.14159"),
    "ODD_NUMBER": lines("""
        9007199254740993 ¦ 9223372036854775807 ¦ 9223372036854775808 ¦ 18446744073709551616 ¦ 007
        1e21 ¦ 1e-7 ¦ 1E+2 ¦ 1e200 ¦ 1e400 ¦ 1e-400 ¦ (1 / 3) ¦ (1 / 0) ¦ (-1 / 0) ¦ -0 ¦ 1.10
        123456789.123456789123456789 ¦ pow(2, 0.5) ¦ pow(10, 23) ¦ pow(0.1, 1) ¦ (0.1 + 0.2)
        12345678901 ¦ 12345678902 ¦ 0.99999999999999999999 ¦ length(var.list)
    """),
    "TRUTH": lines("true ¦ false ¦ true ¦ false ¦ 1 ¦ 0 ¦ True"),
    "KEY": lines("a ¦ a ¦ a ¦ b ¦ b ¦ c ¦ 0 ¦ 1 ¦ true"),
    "NAME": lines("""
        a ¦ a ¦ b ¦ b ¦ c ¦ "c" ¦ B ¦ 1 ¦ true ¦ null ¦ a-b ¦ é ¦ "<WORD>" ¦ (<key>) ¦ if
    """),
    "ARITHMETIC": list("+-*/%"),
    "ORDER": ["<", "<=", ">", ">="],
    "EQUALITY": ["==", "!="],
    "LOGIC": ["&&", "||"],
    "OPERATOR": ["<ARITHMETIC>", "<ORDER>", "<EQUALITY>", "<LOGIC>"],
    "STEP": lines(".a ¦ .a ¦ .b ¦ .c ¦ [0] ¦ [<index>] ¦ [<key>] ¦ .0 ¦ .1 ¦ [*] ¦ .0.0"),
    "BREAK": ["\n", "\n  ", "\r\n", " # note\n", " // note\n", " /* note */\n", "\n\n"],
    "FAILURE": lines("""
        [][0] ¦ {}.a ¦ tonumber("x") ¦ var.null_object.a ¦ (1 + "a") ¦ upper(null) ¦ ["a"][1]
        [1, {}.a] ¦ { a = [][0] } ¦ "a${null}" ¦ !"a" ¦ nope(1) ¦ var.sensitive_map.c
        [for v in null : v] ¦ (var.null_object.a == "") ¦ (null ? 1 : 2)
    """),
    "STRAY": lines("""
        "x" ¦ "1" ¦ "" ¦ 1 ¦ -1 ¦ 0.5 ¦ true ¦ [] ¦ {} ¦ ["a"] ¦ { a = 1 } ¦ var.set ¦ var.map
        [null] ¦ [local.unknown] ¦ local.unknown_list ¦ local.unknown_bool ¦ var.null_list
        sensitive(null) ¦ sensitive(local.unknown) ¦ <FAILURE>
    """),
    "PART": lines("""
        <WORD> ¦ <TEXT>
        <GAP>${<scalar>}<GAP> ¦ ${<string>} ¦ <GAP>${<STRIP> <scalar> <STRIP>}<GAP>
        %{ if <bool> }<WORD>%{ endif } ¦ %{ for v in <collection> }<BODY|v>%{ endfor }
        <GAP>%{<STRIP>if <bool><STRIP>}<BODY>%{<STRIP>else<STRIP>}<BODY>%{<STRIP>endif<STRIP>}<GAP>
        %{<STRIP> for k, s in <map> <STRIP>}<BODY|k,s>%{<STRIP> endfor <STRIP>}<GAP>
        %{ if <bool> }${<any>}%{ else }${<any>}%{ endif } ¦ $${a} ¦ %%{a} ¦ $$${<string>} ¦ $$ ¦ %
    """),
    "BODY": ["", "<GAP><WORD><GAP>", "${<string>}", "<GAP>${<scalar>},<GAP>", "<PART>"],
    "GAP": ["", "", "", " ", "  ", "\\n", " \\t", "\u00a0"],
    "STRIP": ["", "", "~"],
    "HEREDOC": [
        "(<<END\n<LINE><LINE>END\n)",
        "(<<-END\n<LINE><LINE><INDENT>END\n)",
        "(<<-END\n<LINE><LINE><LINE><INDENT>END\n)",
        "(<<-END\r\n<LINE><INDENT><WORD>\r\n<INDENT>END\r\n)",
        "(<<END\n${<any>}\nEND\n)",
        "(<<END\nEND\n)",
    ],
    "LINE": [
        *["<INDENT><WORD>\n", "<INDENT><PART>\n", "<INDENT><WORD> <PART>\n", "\n", "<INDENT>\n"],
        '<INDENT>"\\n\\" ENDS\n',
        "<INDENT>%{<STRIP> if <bool> <STRIP>}\n<LINE><INDENT>%{<STRIP> endif <STRIP>}\n",
        "<INDENT>%{<STRIP> for s in <strings> <STRIP>}\n<LINE|s><INDENT>%{ endfor <STRIP>}\n",
    ],
    "INDENT": ["", " ", "  ", "  ", "  ", "    ", "    ", "\t", "  \u3000"],
    "SYNTAX": lines(r"""
        <any> <any> ¦ [<any> <any>] ¦ <any> + ¦ <bool> ? <any> ¦ { a = <any> b = <any> } ¦ [,]
        "\q" ¦ "\u12" ¦ "\ud800" ¦ "\U00110000" ¦ "${}" ¦ "%{ if <bool> }" ¦ "%{ endif }" ¦ 'a'
        1. ¦ .5 ¦ 1e ¦ 1.e2 ¦ 1.2.3 ¦ 0x1 ¦ +<number> ¦ - -<number> ¦ !!<bool> ¦ <any> = <any>
        { for = <any> } ¦ { a = 1, for = <any> } ¦ { a.b = <any> } ¦ { var.string = <any> }
        { a = <any>, } ¦ { a = <any>,, } ¦ [for v in <members> : v => v] ¦ { for v in <map> : v }
        [for v in <members> : v...] ¦ [for v, v in <members> : v] ¦ max(<numbers>..., 1)
        max(<numbers>...,) ¦ max(<number>,) ¦ <members>[ * ] ¦ <mapping> . a ¦ <members>.*.*
        <bool> & <bool> ¦ <number> /* note */ + <number> ¦ { a = <number> +<BREAK>1 } ¦ 1-1
        { [<any>] = 1 } ¦ { upper("a") = <any> } ¦ { -1 = <any> } ¦ [for in in <members> : in]
        "%{ for v in <members> }%{ else }%{ endfor }" ¦ "${<BREAK><scalar><BREAK>}." ¦ null.a
    """),
}
