"""What runs on the computer: scaling, the driver, saved nets, measures and pictures."""
