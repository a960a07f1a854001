"""Episodes that each aim at a case which random ones would seldom reach."""
