"""The private copy of code and inputs that a study runs on, and the results that rest on it."""
