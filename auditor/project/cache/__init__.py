"""What is kept between commands to save time. A cache that is damaged or cannot be written changes no result."""
