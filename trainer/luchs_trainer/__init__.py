"""Learning a model from records: matching, cross-training, CRFs and the classifier."""
