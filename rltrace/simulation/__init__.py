"""Many runs of a scenario, by the method's own source compiled, and their statistics."""
