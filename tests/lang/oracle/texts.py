"""Text for string literals: words, awkward Unicode, and the small languages that functions read."""

from tests.lang.oracle.grammar import lines

PIECES = {
    "WORD": [*lines("a ¦ b ¦ ab ¦ abc ¦ Hello ¦ foo bar ¦ a-b_c ¦ a,b ¦ A ¦ 1 ¦ 10 ¦ é"), "", " "],
    "TEXT": ["<GLYPH>", "<GLYPH><WORD>", "<WORD><GLYPH><GLYPH>", "<GLYPH><WORD><GLYPH><WORD>"],
    "GLYPH": [
        *lines(r"""
            \n ¦ \n ¦ \r\n ¦ \r ¦ \t ¦ \" ¦ \\ ¦ / ¦ . ¦ : ¦ # ¦ & ¦ < ¦ > ¦ ' ¦ + ¦ ~ ¦ * ¦ = ¦ _
            \u0000 ¦ \u001c ¦ \u007f ¦ \u0085 ¦ \u00a0 ¦ \u2028 ¦ \u200b ¦ \ufeff ¦ \ufffd ¦ \u0008
            e\u0301 ¦ \u0301 ¦ \u212b ¦ ß ¦ İ ¦ ı ¦ ǆ ¦ Σ ¦ ς ¦ ﬁ ¦ ŉ ¦ ᾳ ¦ 日本 ¦ 한 ¦ \u1112\u1161
            😀 ¦ 👍🏽 ¦ 🇬🇧 ¦ \U0001F1EC ¦ 👩\u200d💻 ¦ \u200d
            ❤\ufe0f ¦ क्षि ¦ ٣ ¦ ² ¦ \uff5e ¦ € ¦ ÿ
        """),
        " ",
    ],
    "NUMERAL": [
        *lines("""
            1 ¦ 12 ¦ -3 ¦ +4 ¦ 1.50 ¦ .5 ¦ 5. ¦ 1e2 ¦ 1E-2 ¦ 010 ¦ 0x10 ¦ 1_000 ¦ Inf ¦ -inf ¦ NaN
            infinity ¦ 1p4 ¦ -0 ¦ ٣ ¦ 1e ¦ ff ¦ FF ¦ -zZ ¦ 101 ¦ 0b1 ¦ 99999999999999999999 ¦ 1/2
        """),
        *["", " 1", "1\\n"],
    ],
    "VERB": ["%<FLAGS><WIDTH><PRECISION><LETTER>", "%<LETTER>", "%[<DIGIT>]<LETTER>", "%%", "%"],
    "NUMBER_VERB": ["%<FLAGS><WIDTH><PRECISION><NUMBER_LETTER>"],
    "STRING_VERB": ["%s", "%<FLAGS><WIDTH><PRECISION>s", "%<FLAGS><WIDTH><PRECISION>q", "%v"],
    "FLAGS": ["", "", "", "-", "+", "0", " ", "#", "+0", "-0", "# "],
    "WIDTH": ["", "", "1", "3", "8", "12"],
    "PRECISION": ["", "", "", ".0", ".1", ".2", ".12", "."],
    "LETTER": list("vvvsstqdfxz"),
    "NUMBER_LETTER": list("ddddfffeEgGxXobvs"),
    "PATTERN": ["<TERM>", "<TERM><TERM>", "<TERM><TERM><TERM>", "<TERM>|<TERM>", "^<TERM><TERM>$"],
    "TERM": [
        *["<ATOM><REPEAT>"] * 5,
        *lines(r"""
            (<ATOM><REPEAT>) ¦ (<ATOM>)<REPEAT>
            (?P<x1><ATOM><REPEAT>) ¦ (?<y1><ATOM>)? ¦ <ODD_TERM>
            (?:<ATOM>|<ATOM>)
        """),
    ],
    "ODD_TERM": lines(r"""
        (?i) ¦ (?s) ¦ (?m)^ ¦ (?U) ¦ \\b ¦ \\B ¦ \\z ¦ \\A ¦ $ ¦ ^ ¦ (?=a) ¦ \\1 ¦ ( ¦ [ ¦ \\Z ¦ \\C
        \\Qa.\\E ¦ () ¦ a{1001} ¦ a{,2} ¦ ** ¦ [b-a] ¦ \\x{e9}
    """),
    "ATOM": lines(r"""
        a ¦ b ¦ l ¦ . ¦ . ¦ . ¦ [a-z] ¦ [a-z] ¦ [^a] ¦ \\w ¦ \\w ¦ \\d ¦ \\s ¦ \\W ¦ \\pL ¦ \\p{Lu}
        [[:alpha:]] ¦ é ¦ - ¦ \\.
    """),
    "REPEAT": ["", "", "*", "+", "+", "?", "*?", "+?", "{2}", "{0,2}"],
    "REPLACEMENT": lines(r"x ¦ $1 ¦ $0 ¦ $${1}x ¦ $1x ¦ $2 ¦ $x1 ¦ $$ ¦ $ ¦ \\1 ¦ $${x1} ¦ $01"),
    "OCTET": lines("0 ¦ 0 ¦ 0 ¦ 1 ¦ 16 ¦ 128 ¦ 200 ¦ 255"),
    "CIDR": lines("""
        10.<OCTET>.<OCTET>.0/16 ¦ 172.16.<OCTET>.<OCTET>/<DIGIT> ¦ 192.168.<OCTET>.<OCTET>/2<DIGIT>
        10.0.0.0/8 ¦ 10.<OCTET>.0.0/1<DIGIT> ¦ fd00:<OCTET>::/<DIGIT><DIGIT> ¦ 2001:DB8::1/56
        <ODD_CIDR>
    """),
    "ODD_CIDR": lines("""
        0.0.0.0/0 ¦ ::/0 ¦ 255.255.255.255/32
        10.0.0.0/31 ¦ 010.001.0.0/16 ¦ 10.0.0.0/016 ¦ ::1/128
        10.0.0.0 ¦ 10.0.0/8 ¦ 10.0.0.256/8 ¦ 10.0.0.0/33 ¦ ::ffff:10.0.0.0/104 ¦ fe80::%eth0/64
        10.0.0.0/255.0.0.0 ¦ 1:0:0:2:0:0:0:0/112 ¦ 255.255.255.0/24 ¦ 64:ff9b::1.2.3.4/120
    """),
    "TIME": ["<DATE>T<CLOCK><ZONE>"] * 8 + ["<DATE>", "<DATE> <CLOCK>Z", "<DATE>t<CLOCK>z"],
    "DATE": lines("""
        2024-02-29 ¦ 2023-12-31 ¦ 2018-01-02
        1970-01-01 ¦ 202<DIGIT>-0<DIGIT>-1<DIGIT> ¦ 2006-09-03
        1999-11-2<DIGIT> ¦ 000<DIGIT>-01-01 ¦ 9999-12-31 ¦ 202<DIGIT>-02-29
    """),
    "CLOCK": lines("""
        00:00:00 ¦ 12:00:00 ¦ 23:59:59 ¦ 1<DIGIT>:0<DIGIT>:3<DIGIT> ¦ 0<DIGIT>:4<DIGIT>:05
        12:00:00.5 ¦ 00:00:00.999999999<DIGIT> ¦ 2<DIGIT>:00:00 ¦ 04:05:06 ¦ <ODD_CLOCK>
    """),
    "ODD_CLOCK": lines("23:59:60 ¦ 1:02:03 ¦ 01:02:03,5 ¦ 01:02 ¦ 01:02:03."),
    "ZONE": lines("Z ¦ Z ¦ Z ¦ Z ¦ +00:00 ¦ -00:00 ¦ +05:30 ¦ -08:00 ¦ -00:30 ¦ +2<DIGIT>:00"),
    "DURATION": lines("""
        <DIGIT><UNIT> ¦ -<DIGIT><UNIT> ¦ <NUMBER><UNIT> ¦ <DIGIT><UNIT><DIGIT><DIGIT><UNIT> ¦ 0 ¦ 1
        +.5<UNIT> ¦ 8760h ¦ 256204<DIGIT>h ¦ 1.<UNIT>
    """),
    "UNIT": lines("h ¦ h ¦ h ¦ m ¦ m ¦ s ¦ s ¦ ms ¦ us ¦ µs ¦ ns ¦ d"),
    "FIELD": lines("""
        YYYY ¦ YY ¦ MMMM ¦ MMM ¦ MM ¦ M ¦ DD ¦ D ¦ EEEE ¦ EEE ¦ hh ¦ h ¦ HH ¦ H ¦ AA ¦ aa ¦ mm ¦ m
        ss ¦ s ¦ ZZZZZ ¦ ZZZZ ¦ ZZZ ¦ Z ¦ 'T' ¦ 'o''clock' ¦ '' ¦ é ¦ 1 ¦ <ODD_FIELD>
    """),
    "ODD_FIELD": lines("Y ¦ ZZ ¦ T ¦ 'a ¦ DDD ¦ A ¦ ' ¦ '''"),
    "SEGMENT": lines(r"a ¦ b.txt ¦ . ¦ .. ¦ / ¦ / ¦ / ¦ // ¦ é ¦ \\ ¦ a/b"),
    "FILE": lines("""
        hello.txt ¦ hello.txt ¦ empty.txt ¦ windows.txt ¦ decomposed.txt ¦ binary.bin ¦ data.json
        sub/data.yaml ¦ sub/../hello.txt ¦ sub ¦ missing.txt ¦ .hidden ¦ hello.txt/ ¦ hello.txt/a
    """),
    "GLOB": lines(r"""
        * ¦ * ¦ ** ¦ **/ ¦ **/ ¦ *.txt ¦ *.{json,yaml} ¦ sub/ ¦ */ ¦ ?ello* ¦ [a-e]* ¦ [^a-e]* ¦ [
        [!a-e]* ¦ ./ ¦ hello.txt ¦ {sub,sub/deep}/ ¦ .* ¦ \\h* ¦ { ¦ sub/../
    """),
}

ARGUMENTS = {
    "key": lines('"<KEY>" ¦ "<KEY>" ¦ "<KEY>" ¦ <string>'),
    "numeral": ['"<NUMERAL>"'],
    "pattern": ['"<PATTERN>"'],
    "cidr": ['"<CIDR>"'],
    "time": ['"<TIME>"'],
    "duration": ['"<DURATION>"'],
    "layout": lines('"<FIELD>" ¦ "<FIELD>-<FIELD> <FIELD>:<FIELD>" ¦ "<FIELD><FIELD><FIELD>"'),
    "path": lines('"<SEGMENT>" ¦ "<SEGMENT><SEGMENT><SEGMENT>" ¦ "a/<SEGMENT><SEGMENT>" ¦ ""'),
    "file": lines('"files/<FILE>" ¦ "./files/<FILE>" ¦ "${path.module}/files/<FILE>"'),
    "directory": lines('"files" ¦ "files" ¦ "./files/" ¦ "files/sub" ¦ "files/<FILE>"'),
    "glob": lines('"<GLOB>" ¦ "<GLOB><GLOB>"'),
    "encoding": lines("""
        "UTF-8" ¦ "UTF-16LE" ¦ "UTF-16LE" ¦ "utf-16be" ¦ "UTF-16" ¦ "ISO-8859-1" ¦ "windows-1252"
        "latin1" ¦ "US-ASCII" ¦ "Shift_JIS" ¦ "GBK" ¦ "IBM437" ¦ "UTF-32" ¦ "utf8" ¦ "nope"
    """),
    "encoded": lines(r"""
        base64encode(<string>) ¦ textencodebase64(<string>, <encoding>) ¦ "YQ==" ¦ "YQ" ¦ "YR=="
        "YW\nJj" ¦ "YW Jj" ¦ "/w==" ¦ "_w==" ¦ "" ¦ "YQ==YQ==" ¦ "ZcyB" ¦ "//5hAA==" ¦ "gQ==" ¦ "="
    """),
    "namespace": lines("""
        "dns" ¦ "url" ¦ "oid" ¦ "x500" ¦ "DNS" ¦ "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
        "6BA7B8109DAD11D180B400C04FD430C8" ¦ "{6ba7b810-9dad-11d1-80b4-00c04fd430c8}"
        "urn:uuid:6ba7b810-9dad-11d1-80b4-00c04fd430c8" ¦ "6ba7-b8109dad11d180b400c04fd430c8"
    """),
}
