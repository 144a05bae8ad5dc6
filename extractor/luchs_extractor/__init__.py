"""Applying a model: features, the model on disk, classifying, decoding and typed values."""
