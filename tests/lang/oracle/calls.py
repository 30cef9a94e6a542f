"""For each built-in function: the kind of its result, then argument lists that reach its paths."""

from tests.lang.oracle.grammar import lines

_SIGNATURES = r"""
abs ceil floor signum: number ¦ <number>
abspath basename dirname: string ¦ <path>
pathexpand: string ¦ <path> ¦ "~<SEGMENT>"
alltrue anytrue: bool ¦ <bools>
base64decode: string ¦ <encoded>
base64encode base64gzip base64sha256 base64sha512 md5 sha1 sha256 sha512: string ¦ <string>
lower upper title strrev trimspace urlencode: string ¦ <string> ¦ "<TEXT><TEXT>" ¦ <scalar>
bcrypt: string ¦ <string> ¦ <string>, 4
can: bool ¦ <any> ¦ <any><STEP> ¦ <FAILURE> ¦ regex(<pattern>, <string>)
chomp: string ¦ <string> ¦ "<TEXT><END><END>"
chunklist: list ¦ <members>, <small>
cidrhost: string ¦ <cidr>, <host>
cidrnetmask: string ¦ <cidr>
cidrsubnet: string ¦ <cidr>, <bits>, <host> ¦ <cidr>, <bits>, <small>
cidrsubnets: strings ¦ <cidr> ¦ <cidr>, <bits>, <bits> ¦ <cidr>, <bits>, <bits>, <bits>, <bits>
coalesce: string ¦ <string>, <string> ¦ "", <scalar>, <scalar> ¦ null, <any> ¦ <strings>...
coalesce: string ¦ <any>, <any> ¦ <mapping>, <mapping> ¦ <members>, <members>
coalescelist: strings ¦ <sequence>, <sequence> ¦ [], <members>, <strings>
compact: strings ¦ <strings> ¦ [<string>, "", null, <scalar>] ¦ <members>
concat: strings ¦ <strings>, <strings> ¦ <members> ¦ <sequence>, <sequence>, <sequence>
concat: strings ¦ tolist(<members>), tolist(<members>) ¦ <list>...
contains: bool ¦ <strings>, <key> ¦ <members>, <any> ¦ <numbers>, <number> ¦ <set>, <scalar>
csvdecode: list ¦ <csv>
distinct: strings ¦ <members> ¦ [<key>, <key>, <key>]
element: string ¦ <strings>, <small> ¦ <members>, <number>
endswith startswith strcontains: bool ¦ <string>, <string> ¦ "a<TEXT>b", <key>
ephemeralasnull: object ¦ <any> ¦ { a = var.ephemeral_string, b = <any> }
file filebase64 filebase64sha256 filebase64sha512 filemd5: string ¦ <file>
filesha1 filesha256 filesha512: string ¦ <file>
fileexists: bool ¦ <file>
fileset: set ¦ <directory>, <glob>
flatten: list ¦ <members> ¦ [<any>, [<any>, <members>]] ¦ [<strings>, <members>]
format: string ¦ "<NUMBER_VERB>", <number> ¦ "<STRING_VERB>", <string> ¦ "<VERB>", <any>
format: string ¦ "<STRING_VERB>-<NUMBER_VERB>", <scalar>, <small> ¦ <string> ¦ "%#v", <any>
format: string ¦ "<VERB><WORD><VERB>", <scalar>, <scalar> ¦ "%[2]v %[1]v %v", <any>, <any>
formatdate: string ¦ <layout>, <time>
formatlist: strings ¦ "<STRING_VERB>", <strings> ¦ "%v<WORD><VERB>", <any>, <members>
formatlist: strings ¦ "<NUMBER_VERB>%s", <numbers>, <scalar> ¦ "%v", <any> ¦ <string>
indent: string ¦ <small>, <string> ¦ <small>, "<WORD><END><TEXT><END>"
index: number ¦ <strings>, <key> ¦ <members>, <any> ¦ [<scalar>, 1, "a"], <scalar>
issensitive: bool ¦ <any> ¦ sensitive(<any>) ¦ <collection><STEP>
join: string ¦ <string>, <strings> ¦ ",", <members>, <strings>
jsondecode: object ¦ <json>
jsonencode: string ¦ <any>
keys: strings ¦ <mapping>
length: number ¦ <collection> ¦ <string> ¦ "<TEXT><TEXT>"
log pow: number ¦ <number>, <number> ¦ <number>, <small>
lookup: string ¦ <mapping>, <key> ¦ <map>, <key>, <scalar> ¦ <mapping>, <key>, <any>
lookup: string ¦ <mapping>, <key>, null
matchkeys: strings ¦ [<any>, <any>], [<key>, <key>], <strings> ¦ <members>, <members>, <members>
matchkeys: strings ¦ var.list, [<scalar>, <key>, <key>], [<key>, <scalar>]
max min: number ¦ <number>, <number> ¦ <numbers>... ¦ <set>... ¦ <number>, <numeral>
merge: object ¦ <mapping>, <mapping> ¦ <map>, null, <map> ¦ <records>... ¦ <mapping>
merge: object ¦ tomap(<map>), tomap(<mapping>) ¦ <list>...
nonsensitive: string ¦ <any> ¦ sensitive(<any>) ¦ [sensitive(<any>)]
one: string ¦ [<any>] ¦ <members> ¦ toset([<key>, <key>])
parseint: number ¦ <numeral>, <base> ¦ <scalar>, <base>
plantimestamp timestamp uuid: string ¦ <NOTHING>
range: numbers ¦ <small> ¦ <small>, <small> ¦ <small>, <small>, <small> ¦ <number>, <number>
range: numbers ¦ <small>, <small>, <NUMBER> ¦ 102<DIGIT>
regex: string ¦ <pattern>, <string> ¦ <pattern>, "ab-Hello 10 <TEXT>"
regexall: list ¦ <pattern>, <string> ¦ <pattern>, "ab-Hello 10 <TEXT>"
replace: string ¦ <string>, <string>, <string> ¦ <string>, "/<PATTERN>/", "<REPLACEMENT>"
replace: string ¦ "ab-Hello <TEXT>", "/<PATTERN>/", "<REPLACEMENT><REPLACEMENT>"
replace: string ¦ <path>, <path>, <key>
reverse sort: strings ¦ <members> ¦ <strings>
rsadecrypt: string ¦ <encoded>, <string>
sensitive: string ¦ <any>
setintersection setunion: set ¦ <members> ¦ <members>, <members> ¦ <set>, <strings>, <strings>
setproduct: list ¦ <members>, <members> ¦ <set>, <strings>, <numbers> ¦ var.lists...
setsubtract: set ¦ <members>, <members> ¦ <strings>, <strings>
slice: strings ¦ <members>, <index>, <small> ¦ <sequence>, 0, <index>
split: strings ¦ <string>, <string> ¦ "", <string> ¦ ",", "<WORD>,<TEXT>,"
substr: string ¦ <string>, <small>, <small> ¦ "<TEXT><TEXT>", <small>, <small>
sum: number ¦ <numbers> ¦ <members> ¦ [<number>, <numeral>]
templatefile: string ¦ <template>, <variables>
templatestring: string ¦ local.<TEMPLATE>, <variables> ¦ <string>, <variables>
textdecodebase64: string ¦ <encoded>, <encoding>
textencodebase64: string ¦ <string>, <encoding>
timeadd: string ¦ <time>, <duration>
timecmp: number ¦ <time>, <time>
tobool: bool ¦ <bool> ¦ <scalar>
tolist: list ¦ <members> ¦ [<mapping>, <mapping>] ¦ [<members>, <members>]
tomap: object ¦ <mapping> ¦ { a = <mapping>, b = <mapping> } ¦ { a = <members>, b = <members> }
tonumber: number ¦ <numeral> ¦ <number> ¦ <scalar>
toset: set ¦ <members> ¦ [<scalar>, <scalar>, <scalar>]
tostring: string ¦ <scalar> ¦ <number>
transpose: object ¦ <lists>
trim trimprefix trimsuffix: string ¦ <string>, <string> ¦ "a<TEXT>b", <key>
try: string ¦ <any> ¦ <any><STEP>, <any> ¦ <FAILURE>, <collection><STEP>, <any>
uuidv5: string ¦ <namespace>, <string>
values: list ¦ <mapping>
yamldecode: object ¦ <yaml>
yamlencode: string ¦ <any> ¦ <collection> ¦ "<LOOKALIKE>" ¦ { "<PROSE>" = ["<PROSE> <PROSE>"] }
zipmap: object ¦ <strings>, <members> ¦ [<key>, <key>], [<any>, <any>] ¦ var.list, <sequence>
"""

# A value and a type, for `convert` and for a variable.
CONVERSIONS = [
    pair.split(" as ")
    for pair in lines("""
        <any> as <TYPE> ¦ <scalar> as <PRIMITIVE> ¦ <mapping> as <OBJECT_TYPE> ¦ <any> as <ODD_TYPE>
        <record> as <OBJECT_TYPE> ¦ <records> as <COLLECTION>(<OBJECT_TYPE>)
        { a = <record>, b = <mapping> } as map(<OBJECT_TYPE>) ¦ <mapping> as map(<TYPE>)
        <members> as <COLLECTION>(<PRIMITIVE>) ¦ <list> as <COLLECTION>(<TYPE>)
        <members> as tuple([<TYPE>, <TYPE>]) ¦ [<mapping>, {}] as <COLLECTION>(<OPTIONAL_TYPE>)
        tomap({ a = <record>, b = <record> }) as map(<OPTIONAL_TYPE>) ¦ <mapping> as <OPTIONAL_TYPE>
        { a = <records> } as object({ a = optional(<COLLECTION>(<OPTIONAL_TYPE>), []) })
        [<members>, <members>] as <COLLECTION>(<COLLECTION>(<PRIMITIVE>))
        { a = <mapping>, b = <mapping> } as map(map(<PRIMITIVE>))
    """)
]


def _calls():
    calls = {"convert": ["object", *map(", ".join, CONVERSIONS)]}
    for line in _SIGNATURES.strip().replace("<NOTHING>", "").splitlines():
        names, rest = line.split(": ", 1)
        kind, *argument_lists = rest.split(" ¦ ")
        for name in names.split():
            calls.setdefault(name, [kind]).extend(argument_lists)
    return calls


CALLS = _calls()

# These have many paths, so they are called more often.
INTRICATE = lines("""
    convert ¦ convert ¦ convert ¦ format ¦ format ¦ yamldecode ¦ yamlencode ¦ jsondecode ¦ merge
    lookup ¦ concat ¦ coalesce ¦ flatten ¦ replace ¦ regex ¦ try ¦ tolist ¦ tomap ¦ formatlist
""")

WRONG_ARGUMENTS = lines(
    "<STRAY> ¦ <STRAY>, <STRAY> ¦ <STRAY>, <STRAY>, <STRAY> ¦ <STRAY>... ¦ []..."
)

ARGUMENTS = {
    "index": lines('0 ¦ 0 ¦ 0 ¦ 0 ¦ 0 ¦ 1 ¦ 1 ¦ 1 ¦ 2 ¦ "0" ¦ <small>'),
    "small": lines("0 ¦ 1 ¦ 1 ¦ 2 ¦ 2 ¦ 3 ¦ <DIGIT> ¦ <DIGIT> ¦ -1 ¦ -<DIGIT> ¦ <DIGIT>.5 ¦ 1e30"),
    "base": lines("2 ¦ 8 ¦ 10 ¦ 10 ¦ 16 ¦ 16 ¦ 36 ¦ 62 ¦ 63 ¦ <small>"),
    "bits": lines("1 ¦ 2 ¦ 4 ¦ 4 ¦ 8 ¦ 8 ¦ 8 ¦ 16 ¦ 33 ¦ 64 ¦ <small>"),
    "host": lines("<small> ¦ <small> ¦ 255 ¦ 256 ¦ -256 ¦ <number>"),
    "bools": lines("[] ¦ [<bool>] ¦ [<bool>, <bool>] ¦ [<bool>, <bool>, null] ¦ var.bools"),
    "records": lines("""
        var.objects ¦ [<record>, <record>] ¦ tolist([<record>, <record>]) ¦ [<record>, null]
        toset([<record>]) ¦ [<record>] ¦ slice(var.objects, 0, 0)
    """),
    "lists": lines("var.list_map ¦ { a = <strings>, <NAME> = <members> } ¦ {} ¦ <mapping>"),
    "variables": lines("""
        { a = <scalar> } ¦ { a = <any>, b = <scalar> } ¦ { a = <strings> } ¦ <mapping> ¦ <record>
    """),
    "template": [
        f'"files/{name}.tftpl"'
        for name in ("greeting", "single", "loop", "choice", "nested", "broken", "missing")
    ],
}
