"""What ops take and give: dtypes, shapes, tensors, and the structures that hold them."""
