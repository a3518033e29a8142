"""Read what people hand in: submissions, rosters and overrides."""
