gatun-profile	1
machine	[cuda:0 (A GPU), cpu (A CPU)]
device	cpu	cpu	A CPU	AVX2
device	cuda:0	cuda	A GPU	sm_90
operation	blur (float)	a1
measurement	blur	FLOAT	640 480	reference	reference		9000000.0	0.0
measurement	blur	FLOAT	640 480	cpu	plain	b2	250000.0	Infinity
measurement	blur	FLOAT	640 480	cuda:0	tiled	c3	12500.0	1.0E-7
failure	blur	FLOAT	640 480	cpu	tiled	a\tb\nc\\n
link	java	cuda:0	in	1000:10000.0 2000:20000.0
end	c1ef98a0
