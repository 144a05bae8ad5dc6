"""Documents, their readers, tokens, the phrase key and errors."""
