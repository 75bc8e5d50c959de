"""From answers to a report in one step: what the command `audit` and `panelaudit.audit` share."""
