"""What the saved games come to: measures, tables, figures and the report."""
