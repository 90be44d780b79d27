"""N-gram language models over word ids: counting, estimating, querying and storing."""
