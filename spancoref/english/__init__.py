"""What is known of English without learning it: pronouns, names, heads, and rewriting."""
