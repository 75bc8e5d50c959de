select
    filename,
    sha256(content) as sha256
from read_blob('{{ env_var("PANEL_AUDIT_COLLECTIONS") }}/**/*.jsonl')
