; RUN: %prove %s
; Division in place, for 0 <= x < 2^31 and 1 <= d < 2^32. With W = 2^32:
;
;   z0 = float_to_uint(bits(rcp(uint_to_float(d))) + (32 << 23) - lowered)
;   z1 = z0 + mulhi(z0, -d * z0)
;   q  = mulhi(x, z1);   q + (x - q d >= d)
;
; NVPTX converts d upward and lowers by 2; AMDGPU converts to nearest and lowers
; by 3, and SPIR-V by 4. Each rule's conclusion is a premise of the next. The
; variables range over the reals, which Z3 decides and which include the
; integers.

(define-fun W () Real 4294967296.0)

;--- The estimate -------------------------------------------------------------

; Adding to the exponent field multiplies by 2^32, for all that rcp can return.
(declare-const bits (_ BitVec 32))
(define-fun float ((b (_ BitVec 32))) Float32 ((_ to_fp 8 24) b))
(define-fun exponent-field-scales ((wrong Bool)) Bool
  (=> (and (bvule #x2f000000 bits) (bvule bits (ite wrong #x7f000000 #x40000000)))
      (= (float (bvadd bits #x10000000)) (fp.mul RNE (float bits) (float #x4f800000)))))

; Scale d by a power of two so that it converts to an f in [1, 2). A number's
; position is its bit pattern, interpolated and up to a constant.
(define-fun U () Real (/ 1.0 16777216.0))
(define-fun position ((v Real)) Real
  (ite (> v 1) (+ (/ 1 U) (/ (- v 1) (* 2 U)))
  (ite (< v 0.5) (- (/ 0.5 U) (/ (- 0.5 v) (/ U 2)))
       (/ v U))))
(declare-const scaled Real) (declare-const f Real) (declare-const inverse Real)
(declare-const t Real)

; t is the hardware's reciprocal, lowered. That may be anything less than `off`
; floats from the true one. Two cover 1 ULP from it or from its rounding, and
; three OpenCL's 2.5 ULP.
(define-fun estimates ((off Real) (lowered Real)) Bool
  (let ((error (- (+ (position t) lowered) (position inverse))))
    (and (<= 1 f) (< f 2) (= (* f inverse) 1) (<= (- off) error) (< error off))))
(define-fun just-below () Bool
  (and (<= (- 1 (/ 1.0 1048576.0)) (* t scaled)) (< (* t scaled) 1)))

; Each twin lowers by one less.
(define-fun estimate-on-nvptx ((wrong Bool)) Bool
  (=> (and (<= (- f (* 2 U)) scaled f) (estimates 2 (ite wrong 1 2))) just-below))
(define-fun estimate-on-amdgpu ((wrong Bool)) Bool
  (=> (and (<= (- f U) scaled (+ f U)) (estimates 2 (ite wrong 2 3))) just-below))
(define-fun estimate-on-spirv ((wrong Bool)) Bool
  (=> (and (<= (- f U) scaled (+ f U)) (estimates 3 (ite wrong 3 4))) just-below))

;--- The integer steps --------------------------------------------------------

(declare-const x Real) (declare-const d Real) (declare-const q Real)
(declare-const z Real) (declare-const z0 Real) (declare-const z1 Real)
(declare-const step Real) (declare-const e Real)
(define-fun floor-of ((n Real) (v Real)) Bool (and (<= n v) (< v (+ n 1))))
(define-fun in-domain () Bool (and (<= 0 x 2147483647) (<= 1 d (- W 1))))
; What a z leaves of W.
(define-fun gap ((of Real)) Real (- W (* d of)))

; z is t in its true scale. So z0 fits 32 bits, and -d * z0 modulo W is its gap,
; unless z0 = 0, for which the next product is 0 either way.
(define-fun truncated ((wrong Bool)) Bool
  (=> (and in-domain (< 0 (gap z)) (<= (gap z) (/ W (ite wrong 524288 1048576)))
           (floor-of z0 z))
      (and (< z0 W) (< 0 (gap z0) (+ d 4096)))))

; The Newton step squares the gap, and z1 fits 32 bits. The twin overshoots.
(define-fun newton-step ((wrong Bool)) Bool
  (=> (and in-domain (= e (gap z0)) (< 0 e) (floor-of step (/ (* z0 e) W))
           (= z1 (+ z0 step (ite wrong 1 0))))
      (and (< 0 (gap z1) (+ d (/ (* e e) W))) (=> (>= z0 0) (< z1 W)))))

; The twin starts from an estimate of 15 bits.
(define-fun squared-gap ((wrong Bool)) Bool
  (=> (and (<= 1 d 2147483648) (< 0 e (+ d (ite wrong 131072 4096))))
      (<= (/ (* e e) W) d)))

; The remainder is in [0, 2d) and at most x, so it does not wrap and one
; correction is enough. A divisor above 2^31 needs only a positive gap. The twin
; allows 32-bit dividends.
(define-fun one-correction ((wrong Bool)) Bool
  (=> (and (<= 0 x (ite wrong (- W 1) 2147483647)) (<= 1 d (- W 1)) (<= 0 q)
           (< 0 (gap z1)) (or (> d 2147483648) (< (gap z1) (* 2 d)))
           (floor-of q (/ (* x z1) W)))
      (let ((remainder (- x (* q d))))
        (and (<= 0 remainder x) (< remainder (* 2 d))))))

; Below 2^19 the Newton step is left out. The twin allows 21 bits.
(define-fun small-dividend ((wrong Bool)) Bool
  (=> (and in-domain (< x (ite wrong 2097152 524288)) (<= 0 q)
           (< 0 (gap z0) (+ d 4096)) (floor-of q (/ (* x z0) W)))
      (let ((remainder (- x (* q d))))
        (and (<= 0 remainder x) (< remainder (* 2 d))))))

;--- The machine's sequence, wrap-around included, for every 10-bit input ------

(define-sort Word () (_ BitVec 10))
(declare-const bx Word) (declare-const bd Word) (declare-const bz Word)
(define-fun product ((a Word) (b Word)) (_ BitVec 20)
  (bvmul ((_ zero_extend 10) a) ((_ zero_extend 10) b)))
(define-fun mulhi ((a Word) (b Word)) Word ((_ extract 19 10) (product a b)))

; Any estimate with a gap in (0, d + 16]. The twin leaves out the correction.
(define-fun sequence-at-10-bits ((wrong Bool)) Bool
  (let ((refined (bvadd bz (mulhi bz (bvmul (bvneg bd) bz)))))
  (let ((low (mulhi bx refined)))
  (let ((rest (bvsub bx (bvmul low bd))))
    (=> (and (bvult bx (_ bv512 10)) (bvugt bd (_ bv0 10))
             (bvult (product bd bz) (_ bv1024 20))
             (bvuge (bvadd (product bd bz) ((_ zero_extend 10) bd)) (_ bv1008 20)))
        (= (ite (and (not wrong) (bvuge rest bd)) (bvadd low (_ bv1 10)) low)
           (bvudiv bx bd)))))))
