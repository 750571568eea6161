#!/usr/bin/env python
from legalai.cli import main

if __name__ == "__main__":
    main()
