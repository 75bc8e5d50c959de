"""What the dbt Python models share: turning tables of counts and bits into calls of `panelaudit.stats`."""
