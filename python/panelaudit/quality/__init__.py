"""The gate on new collections: integrity, fitness, drift and a team's own conditions."""
