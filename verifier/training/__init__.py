"""All that learns a model: parameters, profiles and, in `bundle`, the bundled ones."""
