"""Discovery on whole apps."""
