"""The API's operations. Each parses, calls the service, and presents."""
