"""What methods keep. Each store is written once, on the few parts that a replay and an experiment supply."""
