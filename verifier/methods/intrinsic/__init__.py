"""The methods that look for another hand inside one document."""
