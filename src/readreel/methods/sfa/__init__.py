"""Scan, Focus, Amplify."""
