"""What makes `helpers` work. No lesson needs you to read it."""
