"""The work of the commands: featurize, train, cross-validate, label, run in parallel."""
