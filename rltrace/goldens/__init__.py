"""Recording a scenario's output, and holding a recording against its run."""
