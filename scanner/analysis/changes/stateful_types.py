"""Resource types that hold data, or something else that creating them again doesn't bring back."""

import fnmatch
import re
from collections.abc import Callable, Iterable

STATEFUL_TYPES = {
    "aws": """backup_vault cloudwatch_log_group cognito_user_pool db_instance docdb_cluster
        dynamodb_table ebs_volume ecr_repository efs_file_system elasticache_cluster
        elasticache_replication_group elasticsearch_domain fsx_*_file_system glacier_vault
        kinesis_stream kms_key memorydb_cluster msk_cluster neptune_cluster opensearch_domain
        rds_cluster redshift_cluster route53_zone s3_bucket secretsmanager_secret sqs_queue""",
    "azurerm": """container_registry cosmosdb_account dns_zone key_vault key_vault_key
        log_analytics_workspace managed_disk mssql_database mssql_server mysql_flexible_server
        postgresql_flexible_server postgresql_server recovery_services_vault redis_cache
        resource_group storage_account storage_container storage_share""",
    "google": """alloydb_cluster artifact_registry_repository bigquery_dataset bigquery_table
        bigtable_instance bigtable_table compute_disk dns_managed_zone filestore_instance
        firestore_database kms_crypto_key project redis_instance secret_manager_secret
        spanner_database spanner_instance sql_database sql_database_instance storage_bucket""",
    "github": "repository",
    "kubernetes": """namespace namespace_v1 persistent_volume persistent_volume_claim
        persistent_volume_claim_v1 persistent_volume_v1""",
    "mysql": "database",
    "postgresql": "database",
}


def stateful_test(more: Iterable[str]) -> Callable[[str], bool]:
    built_in = (f"{prefix}_{n}" for prefix, names in STATEFUL_TYPES.items() for n in names.split())
    pattern = re.compile("|".join(map(fnmatch.translate, (*built_in, *more))))
    return lambda resource_type: pattern.match(resource_type) is not None
