"""What a problem is: worlds, policies, schedules, events and scenarios."""
