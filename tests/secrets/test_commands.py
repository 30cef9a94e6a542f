"""A password in a command, a statement or a login reaches neither a bundle nor a root's values."""

import pytest

from scanner.bundle.sanitize import Sanitizer
from scanner.secrets.copies import KnownSecrets
from scanner.secrets.values import Secrets
from tests.bundle.plans import sanitized

GENERATED = "Zq7planted9Xv"
# The syntax says where the password is.
ANY_PASSWORD = r"""
mysql -uroot -p§
mysqldump --single-transaction -u root -p'§' app
CREATE USER a WITH PASSWORD '§'
CREATE USER 'a'@'%' IDENTIFIED BY '§';
create user a identified by §;
ALTER USER a IDENTIFIED WITH mysql_native_password BY '§'
SET PASSWORD FOR a = PASSWORD('§')
jdbc:oracle:thin:app/§@db
jdbc:oracle:thin:app/§@//db:1521/x
sqlplus app/§@db
app:§@db.internal:5432/x
https//ci:§@host/x
redis-cli -h cache -a § ping
redis-server --requirepass §
sqlcmd -S db -U sa -P §
sshpass -p § ssh a@b
docker login -u ci -p § registry.example.com
echo § | docker login -u ci --password-stdin
echo 'root:§' | chpasswd
htpasswd -bc /etc/users admin §
net user Administrator § /add
$p = ConvertTo-SecureString "§" -AsPlainText -Force
rabbitmqctl add_user app §
ldapsearch -D cn=admin -w §
smbclient //h/s -U app%§
machine example.com login ci password §
Bearer §
curl -uapp:§ https://example.com
openssl rsa -passin pass:§
keytool -storepass § -list
define('DB_PASSWORD', '§');
kubectl create secret generic a --from-literal=x=§
""".strip().splitlines()
GENERATED_ONLY = [
    'curl -H "Cookie: session=§" x',
    "https://example.com/a?key=§",
    "https://acme.example.com/webhook/§/x",
    "git clone https://§@example.com/a/b",
    "setx API_TOKEN §",
    "./agent register \\\n  -p §",
    "app/§@db",
    "note: ghp_§0123456789abcdef",
]
HARMLESS = """
mkdir -p /opt/app && mkdir -p logs && cp -a src dst
docker run -p 8080:80 -u 1000:1000 acme/auth:3f2a9c1d04be3f2a9c1d04be3f2a9c1d04be3f2a
ssh -p 2222 user@host
mysql -uroot -p"$PASSWORD" -P 3306 -h db
echo "$TOKEN" | docker login -u ci --password-stdin
aws ecr get-login-password | docker login -u AWS --password-stdin r.example.com
The password for the user is rotated by a Lambda function
KMS key 1234abcd-12ab-34cd-56ef-1234567890ab for ami-0abcdef1234567890 on m5.2xlarge
Lets the user assume arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
Gives the user AmazonS3ReadOnlyAccess
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl user@host
user:Jo3Bl0ggs@example.com
repo:acme/infra@main actions/checkout@v4
nginx:1.27@sha256:0a1b2c3d
jdbc:oracle:thin:@db:1521/x
https://example.com/search?key=name
""".strip().splitlines()


def bundled_alone(value):
    """No other value can give its password away."""
    return Sanitizer(KnownSecrets([])).attributes({"a": value}, {}, {}).get("a")


def with_password(texts, password):
    return [text.replace("§", password) for text in texts]


@pytest.mark.parametrize(
    "texts",
    [
        with_password(ANY_PASSWORD, "SECRET"),
        with_password(ANY_PASSWORD, "swordfish"),
        with_password(ANY_PASSWORD + GENERATED_ONLY, GENERATED),
    ],
)
def test_a_text_with_a_password_is_hidden(texts):
    assert [text for text in texts if not Secrets().is_secret(text)] == []
    assert [text for text in texts if bundled_alone(text)] == []


def test_other_commands_stay():
    assert list(filter(Secrets().is_secret, HARMLESS)) == []
    assert bundled_alone(HARMLESS) == HARMLESS


@pytest.mark.parametrize(
    "words",
    [["mysql", "-uroot", "-pSECRET"], ["redis-cli", "-a", "SECRET"], ["curl", "-u", "a:SECRET"]],
)
def test_a_command_as_a_list(words):
    assert Secrets().mask({"command": words}) == {"command": [False, False, True]}
    assert bundled_alone(words) == [*words[:2], None]


def test_copies_go_only_if_the_word_looks_like_a_password():
    values = {"a": f"mysql -p{GENERATED}", "b": "psql -w orders-db", "c": [GENERATED, "orders-db"]}
    assert sanitized(values) == {"c": [None, "orders-db"]}
