"""Reading what a course produces: class lists, submissions and answer sheets."""
