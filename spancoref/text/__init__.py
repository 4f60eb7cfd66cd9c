"""Texts, their words and sentences, and mentions as plain data. No torch and no English grammar."""
