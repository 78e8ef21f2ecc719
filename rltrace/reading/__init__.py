"""YAML to Scenario, with errors that point at the line."""
