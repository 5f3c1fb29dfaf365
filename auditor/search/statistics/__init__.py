"""The statistical tests of runs. Each is fixed beforehand, and is then made on seeds that no search has used."""
