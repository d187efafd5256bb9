classify:
1:	cmptlt	$f16, $f17, $f10
	fbeq	$f10, 2f
	fbne	$f10, 2f
	fblt	$f16, 2f
	fble	$f0, 1b
	fbgt	$f1, 1b
	fbge	$f30, select
2:	ret

select:
	fcmoveq	$f10, $f16, $f0
	fcmovge	$f10, $f17, $f0
	addt/sui $f0, $f1, $f0
	cvttq/svc $f0, $f1
	ret
