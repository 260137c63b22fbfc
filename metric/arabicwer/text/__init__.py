"""Normalising: the steps a policy can take, and the engine that runs them over a batch of texts."""
