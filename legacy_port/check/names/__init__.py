"""Which of the printed words are genes, and what the output says of them."""
