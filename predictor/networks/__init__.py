"""The members that a model is made of. Each turns a list of documents into `Outputs`."""
