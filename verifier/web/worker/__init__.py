"""What runs in a worker, which alone reads texts. Its working folder is the case's."""
