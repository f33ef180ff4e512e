"""What runs beside an arena, not in one: models, the sandbox, players, experiments and studies."""
