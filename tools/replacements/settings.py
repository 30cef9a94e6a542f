"""Each provider's own block: made-up credentials, and endpoints at the stand-in."""

from tools.replacements.schema import Field, Object
from tools.replacements.stand_in import MADE_UP_ID, StandIn

_PROJECT, _AWS_REGION, _REGION, _ZONE = "made-up-project", "eu-north-1", "me-west1", "me-west1-a"
# A resource inherits these from the provider's block, so they are nobody's default.
INHERITED = (_PROJECT, _AWS_REGION, _REGION, _ZONE)


def settings_of(name: str, schema: Field, stand_in: StandIn) -> Object:
    match name:
        case "aws":  # Its endpoints come from AWS_ENDPOINT_URL.
            return {
                "access_key": "made-up",
                "secret_key": "made-up",
                "region": _AWS_REGION,
                "max_retries": 1,
                "skip_credentials_validation": True,
                "skip_metadata_api_check": "true",
                "skip_region_validation": True,
                "skip_requesting_account_id": True,
            }
        case "google":
            endpoints = (each for each in schema.parts if each.endswith("_custom_endpoint"))
            return {
                "access_token": "made-up",
                "project": _PROJECT,
                "region": _REGION,
                "zone": _ZONE,
                **dict.fromkeys(endpoints, f"{stand_in.url}/v1/"),
            }
        case "azurerm":
            return {
                **dict.fromkeys(("client_id", "subscription_id", "tenant_id"), MADE_UP_ID),
                "client_secret": "made-up",
                "metadata_host": stand_in.tls_host,
                "resource_provider_registrations": "none",
                "use_cli": False,
                "use_msi": False,
                "features": [{}],
            }
    return {}
