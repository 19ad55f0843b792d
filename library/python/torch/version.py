cuda, hip = '13.1', None
