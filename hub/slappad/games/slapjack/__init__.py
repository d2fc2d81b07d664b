"""Slapjack."""
