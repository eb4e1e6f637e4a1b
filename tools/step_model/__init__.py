"""Builds grounding/theia_grounding/language/tagger.npz."""
