"""No secret reaches a bundle, wherever it is declared and however it is written."""

import gzip
import json
import random
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote, quote_plus

import pytest

from scanner.bundle.sanitize import Sanitizer
from scanner.secrets.copies import KnownSecrets
from scanner.secrets.encodings import readings
from tests.bundle.plans import bundled, change, plan, sanitized
from tests.harness import write_tree

SECRET = 'Zq9/?>~ "é&x\\Lm4<'
PEM = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----\n"


def b64(text, encode=b64encode):
    return encode(text if isinstance(text, bytes) else text.encode()).decode()


FORMS = [
    lambda secret: secret,
    lambda secret: f"before{secret}after",
    lambda secret: b64(secret),
    lambda secret: b64(b64(secret)),
    lambda secret: b64(gzip.compress(f"run {secret}".encode())),
    lambda secret: b64(gzip.compress(b64(gzip.compress(f"run {secret}".encode())).encode())),
    lambda secret: "data" + b64(f"a{secret}b"),
    lambda secret: "x/" + b64(f"ab{secret}", urlsafe_b64encode).rstrip("="),
    lambda secret: b64(secret)[:10] + "\n  " + b64(secret)[10:],
    lambda secret: f"echo {json.dumps(secret)}",
    lambda secret: f"https://example.com/?q={quote(secret, safe='')}",
    lambda secret: f"q={quote_plus(secret)}",
    lambda secret: b64(json.dumps({"a": secret})),
]
CREDENTIALS = """password DB_PASSWORD PGPASSWORD clientSecret client-secret Api.Key APIKEY apiToken
    aws_secret_access_key private_key_pem secret_string password_wo db_pass MYSQL_PWD token2
    Authorization primary_connection_string kube_config_raw SECRET_KEY_BASE passwordHash
    shared_key credentials token_android STRIPE_KEY DBPASS DB_PASS_PROD""".split()  # noqa: SIM905
HARMLESS = """kms_key_id key_name secret_arn key password_length token_ttl public_key secretName
    SECRET_ID access_key_id http_tokens bypass author partition_key kms_master_key_id tokenizer
    secret_manager_arn password_wo_version token_endpoint public_key_openssh
    PARTITION_KEY S3_KEY max_tokens creation_token auth.existingSecret credentialsParameter
    token.actions.githubusercontent.com:aud""".split()  # noqa: SIM905
TELLING = [
    PEM,
    b64(PEM),
    PEM.replace("RSA", "OPENSSH"),
    "postgres://app:pw@db/x",
    "redis://:p%40ss@cache:6379",
    "amqp://app:a/b#c@mq",
    f"https://aws:{'t' * 2000}@example.com",
    "https://0123456789abcdef01234567@example.com/a.git",
    "https://3f2a9c1e-77b0-4d2e-9a41-0c5de8f1b6a3@example.com/a.git",
    "sv=1&sig=abc",
    "app:pw@tcp(db:3306)/x",
    "Server=db;User Id=sa;Password=pw;",
    "jdbc:mysql://db/x?user=a&password=pw",
    "https://a.blob.example.com/c?sv=1&sig=abc",
    "#!/bin/sh\nexport DB_PASSWORD='p w'\n",
    b64("#!/bin/sh\nAPI_TOKEN=abc\n"),
    "db:\n  password: pw\n",
    "db:\n  password: |\n    pw\n",
    "env:\n- name: DB_PASSWORD\n  value: pw\n",
    "env:\n- value: pw\n  name: DB_PASSWORD\n",
    "login --password pw",
    "curl -H 'Authorization: Bearer abc'",
    "curl -H 'X-Api-Key:abc'",
    "curl -sS -u app:pw https://example.com",
    "aws configure set aws_secret_access_key abc",
    "T=${TOKEN:-abc}",
    "password:\n  pw\n",
    "https://hooks.slack.com/services/T0/B0/abc",
    "<password>pw</password>",
    'cat <<E\n{"token":"abc"}\nE',
    '{"token": "abc", "token": null}',
    "password:x",
    "user:app,Password:hunter2",
    "Password:Winter!9",
    "Password:Correct@123",
    "password:v2!Xk93jd",
    "password:latest-Xk93jd",
    "password:1.5-Xk93jd",
    "password:1.5-xk93jd",
    "password:  &pw hunter2f",
    "password:\t&pw hunter2f",
    "run DB_PASSWORD:1234 now",
    "{apiKey:#abc}",
    "github_token:abc",
    "PASSWORD=&x",
    "export DB_PASSWORD=&a&b; run",
    "password: &shared pw",
    "postgres://app:1234/ab@db/x",
    "mongodb+srv://app:1/@db.example.com",
    "https://app:12#ab@example.com",
    "https://app:12?ab@example.com",
    "https://app:1234/ab@example.com:8443/x",
]
INNOCENT = [
    "[" * 600 + "]" * 600,
    "arn:aws:secretsmanager:eu-west-1:1:secret:app",
    "https://example.com:8443/a@b",
    "ssh://git@example.com/a.git",
    "serviceAccount:ci@acme.iam.example.com,https://example.com",
    "https://deploy-bot-at-123456789012@example.com/a.git",
    "TOKEN=$(cat /run/t)\nPASSWORD=${FROM_ENV}",
    "TOKEN=`cat /run/t`\nT=${TOKEN:-}",
    "curl -u app:$PASSWORD h\ndocker run -u 1000:1000 external-secrets:v1",
    "secret:\n  name: db\n",
    "-----BEGIN PUBLIC KEY-----",
    '{ "Action": ["secretsmanager:GetSecretValue"] }',
    "Rotates the password every day",
    "arn:aws:secretsmanager:eu-west-1:1:secret:db_password:password:AWSCURRENT:",
    "acme/password:abc1234 reset-password:abc1234 password:latest api_token:1.2 auth:8080",
    "-v db_password:/run/secrets/db -v /etc/passwd:/etc/passwd:ro",
    "Password:RequiredLength",
    "Password:RequiredLength=8 (Password:RequireDigit), Password:Rules:MinLength",
    "secret:1.5-alpine app_secret:1.5.2-alpine3.19, api_token:v2-rc.1 password:latest-arm64",
    "password:1.5@sha256:0a1b2c3d,api_token:v2",
    "password:${FROM_ENV} password:$(cat p) ${PASSWORD:?unset} ${PASSWORD:0:3} password:*",
    "Acme::Password::Reset",
    "https://example.com/?password=&debug",
    "password=&user=app",
    "PASSWORD=&&run",
    "password=&quot;&quot;",
    "secret: &shared\n  name: db\n",
    "http://npm:4873/@acme/ui http://api:8080/users/a@example.com http://api:80?to=a@example.com",
    "docker://registry:5000/app@sha256:0123abcd",
    "postgres://db:5432/app?user=app@server",
]


def numbered(values):
    return {f"a{at}": value for at, value in enumerate(values)}


def test_copies_go_in_every_form():
    values = numbered(form(SECRET) for form in FORMS)
    assert sanitized(values | {"map": {SECRET: 1, "b": 2}}, [SECRET]) == {"map": {"b": 2}}
    assert sanitized(values) == values


def test_long_parts_of_a_secret_go_on_their_own():
    secrets = ["a\nline-0123456789abcdef\n", '{"a": "leaf-0123456789abcdef", "b": "eu-west-1"}']
    values = {"a": "  line-0123456789abcdef", "b": "leaf-0123456789abcdef", "c": "eu-west-1"}
    assert sanitized(values, secrets) == {"c": "eu-west-1"}


def test_names():
    kept = dict.fromkeys(HARMLESS, "kept") | {"manage_master_user_password": True}
    bundle = bundled(plan(change({"env": dict.fromkeys(CREDENTIALS, "x") | kept})))
    assert bundle["resources"][0]["values"] == {"env": kept}
    assert bundle["sanitization"]["denied_keys_removed"] == len(CREDENTIALS)


def test_texts_that_give_themselves_away():
    assert [
        text for text in TELLING if Sanitizer(KnownSecrets([])).attributes({"a": text}, {}, {})
    ] == []
    assert sanitized(numbered(TELLING) | {"kept": INNOCENT}) == {"kept": INNOCENT}


def test_copies_of_what_a_text_gives_away_go_too():
    texts = ["password:bare-1234", "PASSWORD=&after-1234", "redis://:12/port-1234@cache"]
    copies = ["bare-1234", "&after-1234", "12/port-1234", "kept-1234"]
    assert sanitized(numbered(texts) | {"b": copies}) == {"b": [None, None, None, "kept-1234"]}


def test_pairs_and_json_inside_json():
    pairs = [
        {"name": "DB_PASSWORD", "value": "a"},
        {"ParameterKey": "apiKey", "ParameterValue": "b"},
        {"Key": "Team", "Value": "data"},
    ]
    left = [{"name": "DB_PASSWORD"}, {"ParameterKey": "apiKey"}, pairs[2]]
    text = json.dumps({"inner": json.dumps(pairs), "token": "c"})
    values = sanitized({"pairs": pairs, "text": text, "args": ["--token", "d", "-v"]})
    assert values["pairs"] == left
    assert [json.loads(each) for each in json.loads(values["text"]).values()] == [left]
    assert values["args"] == ["--token", None, "-v"]


def test_a_pair_that_helm_spells_as_two():
    given = {"env[0].name": "DB_PASSWORD", "env[0].value": "pw", "env[1].value": "kept"}
    blocks = [{"name": name, "value": value} for name, value in given.items()]
    assert sanitized({"set": blocks}) == {"set": [blocks[0], {}, blocks[2]]}


def test_settings_beside_a_credentials_name_wipe_nothing_else():
    kept = {
        "variable": {"name": "GITHUB_TOKEN", "type": "PARAMETER_STORE", "value": "/ci/github"},
        "status": "DISABLED",
    }
    assert sanitized(kept | {"iam_auth": "DISABLED"}) == kept


def test_short_and_common_secrets_spare_the_rest():
    kept = {"count": 1, "one": "1", "on": "true", "role": "admin-role", "ami": "ami-84721"}
    copies = {"user": "admin", "pin": 8472, "text": "pin 8472.", "b": b64("admin")}
    assert sanitized(kept | copies, ["1", 1, "", True, "true", "admin", 8472]) == kept


def test_lists_keep_positions_and_unknowns_are_absent():
    values = sanitized(
        {"rule": [{"a": 1}, {"a": 2}], "ids": ["a", None, "c"], "id": None, "free": {"a": 1}},
        after_sensitive={"rule": [True, {}], "ids": [True], "free": {"a": False}},
        after_unknown={"ids": [False, True, False], "id": True},
    )
    assert values == {"rule": [{}, {"a": 2}], "ids": [None, None, "c"], "free": {"a": 1}}


def state(secret, output):
    resource = change() | {"values": {"a": [secret]}, "sensitive_values": {"a": [True]}}
    return {
        "outputs": {"o": {"value": output, "sensitive": True}},
        "root_module": {"child_modules": [{"resources": [resource]}]},
    }


def test_every_place_makes_a_secret_known():
    unused = [f"planted-{at:02}" for at in range(16)]
    copies, take = list(unused), unused.pop
    child = {"variables": {"v": {"sensitive": True, "default": take()}, "w": {"sensitive": True}}}
    arguments = {"v": {"constant_value": [take()]}, "w": {"references": ["var.passed"]}}
    command = {"expressions": {"command": {"constant_value": f"TOKEN={take()} run"}}}
    document = plan(
        change({"copies": [*copies, "kept"]}),
        change(name="b", before={"a": take()}, before_sensitive=True),
        change({"a": {"b": take()}}, name="c", after_sensitive={"a": {"b": True}}),
        resource_drift=[change(before={"a": take()}, before_sensitive={"a": True})],
        output_changes={"o": {"before": take(), "before_sensitive": True}},
        planned_values=state(take(), take()),
        prior_state={"values": state(take(), take())},
        variables={name: {"value": take()} for name in ("s", "db_password", "passed")},
        configuration={
            "provider_config": {"p": {"expressions": {"token": {"constant_value": take()}}}},
            "root_module": {
                "variables": {
                    "s": {"sensitive": True},
                    "e": {"ephemeral": True, "default": take()},
                },
                "module_calls": {"m": {"source": "./m", "expressions": arguments, "module": child}},
                "resources": [change() | {"provisioners": [command]}],
            },
        },
    )
    assert bundled(document)["resources"][0]["values"] == {"copies": [None] * 16 + ["kept"]}


@pytest.mark.parametrize("odd", [{"constant_value": 1}, {"references": ["var.x"]}, None])
def test_an_argument_named_constant_value_hides_no_other(odd):
    def arguments(secret):
        return {"constant_value": odd, "token": {"constant_value": secret}}

    root = {
        "module_calls": {"m": {"expressions": arguments("first-8f2k1")}},
        "resources": [change() | {"expressions": {"nested": [arguments("second-8f2k1")]}}],
    }
    copies = change({"copies": ["first-8f2k1", "second-8f2k1", "kept"]})
    bundle = bundled(plan(copies, configuration={"root_module": root}))
    assert bundle["resources"][0]["values"] == {"copies": [None, None, "kept"]}


def test_secret_instance_keys_get_one_alias_everywhere():
    index = '["key-8f2k1"]'
    expressions = {"a": {"references": [f"acme_thing.x{index}.id", f"acme_thing.x{index}"]}}
    resources = [change(), change(name="y") | {"expressions": expressions}]
    bundle = bundled(
        plan(
            change({"token": "key-8f2k1"}, index=index),
            change({}, index='["blue"]'),
            configuration={"root_module": {"resources": resources}},
        )
    )
    alias = 'acme_thing.x["(sensitive 1)"]'
    assert [each["address"] for each in bundle["resources"]] == [alias, 'acme_thing.x["blue"]']
    assert [each["ref"] for each in bundle["references"]] == [alias]


def test_a_snapshot_marks_attributes_through_lists():
    thing = {"sensitive": ["login.phrase"], "write_only": ["seed"]}
    provider = {
        "address": "registry.opentofu.org/acme/acme",
        "version": "1.0.0",
        "resources": {"acme_thing": thing},
        "data_sources": {},
    }
    snapshot = json.dumps({"schema_version": 1, "providers": [provider]})
    write_tree("facts/meta", {"providers.json": snapshot})
    values = {"login": [{"phrase": "open-sesame", "a": 1}], "seed": "7", "copy": "open-sesame!"}
    assert bundled(plan(change(values)))["resources"][0]["values"] == {"login": [{"a": 1}]}


def bury(value, mask, chance, encodable=False):
    for _ in range(chance.randrange(6)):
        step = chance.randrange(3 if encodable else 2)
        if step == 0:
            value, mask = {"in": value, "by": "kept"}, {"in": mask}
        elif step == 1:
            value, mask = ["kept", value], [False, mask]
        else:
            value = json.dumps([value])
    return value, mask


def test_secrets_planted_at_random_depths():
    chance = random.Random(7)
    changes, planted = [], []
    for number in range(300):
        secret = f"S{chance.getrandbits(chance.randrange(40, 200)):x}"
        copy = chance.choice(FORMS)(secret)
        origin, mask = bury(*chance.choice([(secret, True), ({"apiKey": secret}, {})]), chance)
        side = chance.choice(["before", "after"])
        fields = {side: {"a": origin}, f"{side}_sensitive": {"a": mask}}
        changes.append(change(name=f"o{number}", **fields))
        changes.append(change({"a": bury(copy, None, chance, True)[0], "b": "by"}, f"c{number}"))
        planted += [secret, copy[-20:]]
    resources = bundled(plan(*changes))["resources"]
    text = json.dumps(resources)
    assert [each for each in planted if each in text] == []
    assert all(each["values"]["b"] == "by" for each in resources[1::2])


def test_character_numbers_of_any_length():
    values = {"padded": f"&#{'0' * 5000}104;unter22", "endless": f"&#{'9' * 5000};"}
    assert sanitized(values, ["hunter22"]) == {"endless": values["endless"]}


def test_near_matches_are_no_copies():
    secrets = [f"https:{'x' * length}" for length in range(1, 300)]
    kept = {"short": "https://a", "list": "https://example.com/a " * 100, "many": "https:" * 1000}
    assert sanitized(kept, secrets) == kept


def test_a_long_secret_is_found_by_its_start():
    known = KnownSecrets(["é " * 5000 + "end", "half \ud800 of it"])
    assert known.found_in("a" + "é " * 1000)
    assert known.found_in("a half \ud800 of it")
    assert not known.found_in("é " * 100)


def test_layers_of_gzip_do_not_multiply():
    text = "a b " * 500_000
    for _ in range(3):
        text = b64(gzip.compress(text.encode()))
    assert max(map(len, readings(text))) <= 100 * len(text)
