"""Write an assignment."""
