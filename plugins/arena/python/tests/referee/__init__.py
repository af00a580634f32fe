"""A stand-in for the course's referee, which is not shipped."""
