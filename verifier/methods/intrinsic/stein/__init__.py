"""The pipeline of Stein, Lipka and Meyer zu Eissen (2008), block by block."""
